# The installed copy of this folder also holds the graph and its Config.
cmake_minimum_required(VERSION 3.20)
project(example C)
find_package(tfprep REQUIRED)

tfprep_add_model(classifier GRAPH classifier.pbtxt CONFIG classifier.config.pbtxt BATCH_SIZES 1 8)

# A step downstream, where a compiler would go. It depends on the model's target and on the file.
list(GET classifier_HLO 0 module)
add_custom_command(OUTPUT checked.hlo DEPENDS classifier ${module} COMMENT "Compiling" VERBATIM
  COMMAND tfprep::cli hlo verify ${module} -o checked.hlo)
add_custom_target(checked ALL DEPENDS checked.hlo)
