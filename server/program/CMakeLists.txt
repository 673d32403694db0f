file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(vitro ${sources})
target_link_libraries(vitro PRIVATE vitro_host vitro_server ${CMAKE_DL_LIBS})
target_compile_definitions(vitro PRIVATE VITRO_LIBEDIT_NAME="libedit.so.2")

install(TARGETS vitro)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/vitro.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES vitro.bash RENAME vitro
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
