cmake_minimum_required(VERSION 3.20)
project(vitro VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_DEBUG "-O1 -g")

option(VITRO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(VITRO_JIT "Compile JavaScript to native code" OFF)
option(VITRO_TESTS "Build the tests" ON)

# Heap cells are viewed through several struct types, so type-based aliasing is off.
add_compile_options(-Wall -Wextra -Werror -Wno-unused-parameter -fno-strict-aliasing
                    -fno-math-errno -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 VITRO_VERSION="${PROJECT_VERSION}")
add_compile_definitions(VITRO_JIT=$<BOOL:${VITRO_JIT}>)
if(VITRO_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

find_package(PkgConfig REQUIRED)

add_subdirectory(vm)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(clients/cli)
if(VITRO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
