# embed_text(SOURCE FILE...): SOURCE, a C file, names each FILE in an EMBED_TEXT (vm/base/embed.h).
# Call it in the folder that defines SOURCE's target.
#
# The compiler does not see what the assembler includes, and nor does a compiler cache. So the
# files' digest goes on the command line, as a folder to search, which both gcc and clang accept.
# A change to one configures the build again.
function(embed_text source)
  set(digests "")
  foreach(file ${ARGN})
    get_filename_component(file ${file} ABSOLUTE)
    file(MD5 ${file} digest)
    string(APPEND digests ${digest})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  string(MD5 digest "${digests}")
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS
               -Wa,-I${PROJECT_SOURCE_DIR} -Wa,-Idigest-${digest})
endfunction()
