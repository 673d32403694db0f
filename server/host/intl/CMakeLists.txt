# Only ICU's headers are used here: the library is loaded when it is first needed.
pkg_check_modules(ICU REQUIRED icu-i18n>=72)
string(REGEX MATCH "^[0-9]+" major ${ICU_VERSION})
set(ICU_MAJOR ${major} CACHE INTERNAL "The number in the name of ICU's library")
add_library(vitro_icu STATIC icu/library.c)
target_include_directories(vitro_icu SYSTEM PUBLIC ${ICU_INCLUDE_DIRS})
target_link_libraries(vitro_icu PUBLIC vitro_vm PRIVATE ${CMAKE_DL_LIBS})

file(GLOB natives CONFIGURE_DEPENDS icu/*.c)
list(FILTER natives EXCLUDE REGEX /library.c$)
file(GLOB scripts CONFIGURE_DEPENDS js/*.js)
add_library(vitro_intl STATIC intl.c ${natives})
embed_text(intl.c ${scripts})
target_link_libraries(vitro_intl PUBLIC vitro_icu)
