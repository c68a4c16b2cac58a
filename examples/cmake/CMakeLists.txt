# cmake -S examples/cmake -B build/cmake -Dpmns_DIR="$(pmns --cmake-dir)"
# cmake --build build/cmake && build/cmake/on_curve
cmake_minimum_required(VERSION 3.18)
project(on_curve C CXX)

find_package(pmns CONFIG REQUIRED)
pmns_add_library(p256 CURVE P-256 FORMULAS residual.txt TARGET native)

add_executable(on_curve main.cpp)
target_link_libraries(on_curve PRIVATE p256)
