# cmocka programs that see only the public headers and the shared libraries.
foreach(name api host_code locale session source)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE vitro::server PkgConfig::CMOCKA Threads::Threads m)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME embedding/${name} COMMAND ${name}_test)
  set_tests_properties(embedding/${name} PROPERTIES TIMEOUT 600)
endforeach()
