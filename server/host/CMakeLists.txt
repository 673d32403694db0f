add_subdirectory(intl)

file(GLOB sources CONFIGURE_DEPENDS *.c web/*.c)
add_library(vitro_host STATIC ${sources})
target_link_libraries(vitro_host PUBLIC vitro_vm vitro_intl)

file(GLOB web_scripts CONFIGURE_DEPENDS web/*.js)
embed_text(web/web.c ${web_scripts})
