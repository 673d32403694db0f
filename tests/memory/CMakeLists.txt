# cmocka programs in which the system refuses memory.
foreach(name engine inspector)
  add_executable(memory_${name}_test ${name}_test.c system_memory.c)
  target_link_libraries(memory_${name}_test PRIVATE vitro_server PkgConfig::CMOCKA)
  set_target_properties(memory_${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  foreach(function malloc calloc realloc free mmap mmap64 mremap munmap)
    target_link_options(memory_${name}_test PRIVATE LINKER:--wrap=${function})
  endforeach()
  add_test(NAME memory/${name} COMMAND memory_${name}_test)
endforeach()
