# The option VITRO_DISASSEMBLER, which is on if there is a JIT for x86, and Zydis 4 is installed.
find_package(zydis CONFIG QUIET)
set(has_zydis OFF)
if(TARGET Zydis::Zydis AND "x86" IN_LIST VITRO_CPU_FOLDERS)
  get_target_property(ZYDIS_LIBRARY Zydis::Zydis LOCATION)
  include(CheckLibraryExists)
  check_library_exists(${ZYDIS_LIBRARY} ZydisDisassembleIntel "" ZYDIS_IS_VERSION_4)
  set(has_zydis ${ZYDIS_IS_VERSION_4})
endif()
cmake_dependent_option(VITRO_DISASSEMBLER "Let debuggers show machine code" ON
                       "VITRO_JIT;VITRO_SERVER;has_zydis" OFF)
add_compile_definitions(VITRO_DISASSEMBLER=$<BOOL:${VITRO_DISASSEMBLER}>)
