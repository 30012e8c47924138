# A project that takes softfrag from source: from the git repository GIT_URL, or the folder SOURCE.
cmake_minimum_required(VERSION 3.18)
project(consumer C)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(softfrag GIT_REPOSITORY "${GIT_URL}" GIT_TAG ${GIT_TAG} SOURCE_SUBDIR tools/cmake)
  FetchContent_MakeAvailable(softfrag)
else()
  add_subdirectory("${SOURCE}/tools/cmake" softfrag)
endif()

add_executable(consumer consumer.c)
target_link_libraries(consumer softfrag::softfrag)
add_custom_target(copy_command ALL
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:softfrag::command> "${CMAKE_BINARY_DIR}/command")
