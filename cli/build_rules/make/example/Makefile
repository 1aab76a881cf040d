# The installed copy of this folder also holds the graph and its Config.
include ../tfprep.mk
TFPREP_FLAGS = --batch 1

# A step downstream, where a compiler would go.
checked.hlo: classifier.hlo.pb
	$(TFPREP) hlo verify $< -o $@
