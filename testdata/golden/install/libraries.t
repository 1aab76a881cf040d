The rules that end in a library, with the installed examples.

  $ . "$TESTDIR/helpers.sh"; install_tfprep; here=$PWD
  $ export CFLAGS="$CFLAGS -DTFP_PATH=TFP_PLAIN" CXXFLAGS=$CFLAGS # The quickest to build.
  $ build() {
  >   cmake --build 'my build' > log 2>&1 || cat log
  >   grep -oE '(Generating \w+|Building C object \S*( build\S*)?/\w+/\w+\.c)' log | sed 's,object .*/,,' | sort | paste -sd,
  > }
  $ configure() { rm -rf 'my build'; cmake -S 'my source' -B 'my build' -DCMAKE_PREFIX_PATH="$prefix" "$@" > log 2>&1 || cat log; }
  $ cp -r "$prefix/share/tfprep/cmake/library_example" 'my source'; chmod -R u+w 'my source'

It is optimised in a debug build, and never with -ffast-math.

  $ configure -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Debug '-DCMAKE_C_FLAGS_DEBUG=-O0 -ffast-math' -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  $ build; 'my build/scores'
  Building C classifier.c,Generating classifier
  0.0708 0.2235 0.7058
  0.0961 0.2613 0.6426
  0.0708 0.2235 0.7058
  $ cc $(grep '"command".*classifier\.c\.o' 'my build/compile_commands.json' | grep -oE ' -[Of]\S+') -dM -E - < /dev/null | grep -E 'OPTIMIZE_|FAST_MATH|FINITE_MATH' | sort
  #define __FINITE_MATH_ONLY__ 0
  #define __OPTIMIZE__ 1

Only a change that reaches the code builds it again.

  $ build
  
  $ edit s/SquaredDifference/Sub/ 'my source/classifier.pbtxt'; build
  Generating classifier
  $ rm 'my build/classifier_generated/classifier.h'; build
  Building C classifier.c,Generating classifier

A project with only C++ takes a SavedModel, with threads, and with weights that the source includes.

  $ cp -r "$TESTDATA/saved/session" 'my source/saved model'; chmod -R u+w 'my source'
  $ cat > 'my source/CMakeLists.txt' <<'END'
  > cmake_minimum_required(VERSION 3.20)
  > project(user CXX)
  > find_package(tfprep REQUIRED)
  > set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
  > tfprep_add_library(saved SAVED_MODEL "saved model" BATCH_SIZES 1 OPTIONS --threads 2)
  > tfprep_add_library(classifier GRAPH classifier.pbtxt CONFIG classifier.config.pbtxt BATCH_SIZES 1
  >   OPTIONS --weights file OUTPUT_DIRECTORY "my models")
  > tfprep_add_library(unused SAVED_MODEL missing EXCLUDE_FROM_ALL)
  > add_executable(both both.cc)
  > target_link_libraries(both PRIVATE saved classifier)
  > END
  $ cat > 'my source/both.cc' <<'END'
  > #include <stdio.h>
  > #include "classifier.h"
  > #include "saved.h"
  > extern "C" int omp_get_max_threads();
  > int main() {
  >   static char workspace[SAVED_WORKSPACE_BYTES + CLASSIFIER_WORKSPACE_BYTES];
  >   float x[] = {1, 2, 3, 4}, y[4], scores[3];
  >   saved_run(workspace, x, y);
  >   classifier_run(workspace, x, scores);
  >   printf("%g %.4f\n", y[0], scores[2]);
  >   return omp_get_max_threads() < 1;
  > }
  > END
  $ configure -G Ninja; build; 'my build/both'
  Building C classifier.c,Building C saved.c,Generating classifier,Generating saved
  112.5 0.7058
  $ edit s/0.75/0.85/ 'my source/classifier.pbtxt'; build; 'my build/both'; build
  Building C classifier.c,Generating classifier
  112.5 0.6359
  
Make's rules.

  $ cd "$prefix/share/tfprep/make/library_example"; chmod -R u+w .
  $ build() {
  >   make "$@" > log 2>&1 || cat log; grep -oE '^tfprep compile|-o \w+\.o' log | paste -sd,
  >   make "$@" 2>&1 | sed '/is up to date\|Nothing to be done/d'
  > }
  $ build; ./scores | head -1
  tfprep compile,-o main.o,-o classifier.o
  0.0708 0.2235 0.7058
  $ edit s/SquaredDifference/Sub/ classifier.pbtxt; build
  tfprep compile
  $ included='TFPREP_FLAGS=--weights file'; sleep 0.05; build "$included"
  tfprep compile,-o main.o,-o classifier.o
  $ rm classifier.weights; build "$included"; ls *.weights
  tfprep compile
  classifier.weights
  $ edit s/0.75/0.85/ classifier.pbtxt; build "$included" | grep -c 'o classifier.o'; ./scores | head -1
  1
  0.0638 0.3004 0.6359
  $ cp -r "$TESTDATA/saved/session" "it's saved"; build "it's saved.h"; grep -c 'void it_s_saved_run_batch' "it's saved.h"
  tfprep compile
  1

They leave alone a file of your own, and give way to a rule of your own. A SavedModel's folder is
not a program to link.

  $ cp -r "$TESTDATA/saved/session" own; echo '// Mine.' > own.c; make -s own.c own; make -s own.h; cat own.c
  ../tfprep.mk:*: *** cannot make own.h: that would replace own.c or own.h, which tfprep did not write; see TFPREP_C_RULES.  Stop. (glob)
  // Mine.
  $ rm own.c; printf '%%.h: %%.hlo.pb\n\techo mine > $@\n' >> Makefile; make -s own.h 'TFPREP_FLAGS=--batch 1'; cat own.h
  mine

Nor do they hide one that is on VPATH. They are off in a Makefile with its own way from a lowered file
to an object.

  $ mkdir sources; cp -r own far; echo 'int mine;' > sources/far.c
  $ for run in 1 2; do make -s far.o VPATH=sources; nm -j far.o | grep -x mine; rm far.o; done; test ! -e far.c
  mine
  mine
  $ cp -r own late; cp sources/far.c sources/late.c; printf 'include Makefile\nVPATH = sources\n' | make -sf - late.o; nm -j late.o | grep -x mine
  mine
  $ cp -r own old; cp sources/far.c sources/old.c; printf 'include tfprep.mk\nvpath %%.c sources\nall: old.hlo.pb old.o\n' > old.mk
  $ make -sf old.mk -I "$prefix/share/tfprep/make" 'TFPREP_FLAGS=--batch 1'; nm -j old.o | grep -x mine
  mine
  $ printf '%%.o: %%.c\n\techo from C\n%%.o: %%.hlo.pb\n\techo from HLO\n' >> Makefile; cp -r own two
  $ make -s two.o 'TFPREP_FLAGS=--batch 1'; make -s two.o TFPREP_C_RULES=yes
  from HLO
  from C
  $ chmod -R u+w .
