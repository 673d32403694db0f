# Source maps, for the host's stack traces and for vitro-dbg. It needs no engine.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(vitro_source_map STATIC ${sources})
target_link_libraries(vitro_source_map PUBLIC vitro_json)
