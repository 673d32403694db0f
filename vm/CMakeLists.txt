# Containers and text helpers with no knowledge of the engine; every layer may use them.
file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
add_library(vitro_base STATIC ${base_sources})
target_link_libraries(vitro_base PUBLIC m)

if(CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(cpu x64)
else()
  set(cpu ia32)
endif()

file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS *.c)
list(FILTER vm_sources EXCLUDE REGEX "/vm/(base|ia32|x64)/[^/]*$")
file(GLOB cpu_sources CONFIGURE_DEPENDS ${cpu}/*.c)

pkg_check_modules(TOMMATH REQUIRED IMPORTED_TARGET libtommath)
find_package(zydis CONFIG REQUIRED)

add_library(vitro_vm STATIC ${vm_sources} ${cpu_sources} base/memory.c)
target_link_libraries(vitro_vm PUBLIC vitro_base PRIVATE PkgConfig::TOMMATH Zydis::Zydis)
