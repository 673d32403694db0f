# The system, containers and text helpers, with no knowledge of the engine; every layer may use them.
file(GLOB base_sources CONFIGURE_DEPENDS platform/*.c base/*.c)
add_library(vitro_base STATIC ${base_sources})
target_link_libraries(vitro_base PUBLIC m Threads::Threads)

file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
set(left_out platform base ia32 x64 x86 jit optimizer)
pkg_check_modules(TOMMATH REQUIRED IMPORTED_TARGET GLOBAL libtommath)
if(VITRO_JIT)
  if(VITRO_CPU_X64)
    set(left_out platform base ia32)
  else()
    set(left_out platform base x64)
  endif()
endif()
list(JOIN left_out | left_out)
list(FILTER vm_sources EXCLUDE REGEX "^(${left_out})/|/disassembler\\.c$")

add_library(vitro_vm STATIC ${vm_sources})
target_link_libraries(vitro_vm PUBLIC vitro_base PRIVATE PkgConfig::TOMMATH)
set_source_files_properties(core/interpreter/no_jit.c PROPERTIES COMPILE_DEFINITIONS
                            VITRO_CPU="${CMAKE_SYSTEM_PROCESSOR}")

if(VITRO_DISASSEMBLER)
  add_library(vitro_disassembler STATIC x86/disassembler.c)
  target_link_libraries(vitro_disassembler PRIVATE Zydis::Zydis)
endif()
