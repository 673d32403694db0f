file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(vitro ${sources})
target_link_libraries(vitro PRIVATE vitro_host vitro_server ${CMAKE_DL_LIBS})
target_compile_definitions(vitro PRIVATE VITRO_LIBEDIT_NAME="libedit.so.2")
