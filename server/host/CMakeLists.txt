add_subdirectory(intl)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(vitro_host STATIC ${sources})
target_link_libraries(vitro_host PUBLIC vitro_vm vitro_icu)
