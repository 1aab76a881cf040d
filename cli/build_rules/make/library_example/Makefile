# The installed copy of this folder also holds main.c, the graph and its Config.
include ../tfprep.mk
TFPREP_COMPILE_FLAGS = --batch 1,2
LDLIBS = -lm

scores: main.o classifier.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

main.o: classifier.h
classifier.o: override CFLAGS += -O2 -I.
