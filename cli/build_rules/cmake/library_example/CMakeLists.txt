# The installed copy of this folder also holds main.c, the graph and its Config.
cmake_minimum_required(VERSION 3.20)
project(example C)
find_package(tfprep REQUIRED)

tfprep_add_library(classifier GRAPH classifier.pbtxt CONFIG classifier.config.pbtxt BATCH_SIZES 1 2)
add_executable(scores main.c)
target_link_libraries(scores PRIVATE classifier)
