Programs that were written for a release must keep working. testdata/released/ has the first
release's example, declarations and options. Never change them: add a later release's beside them.

  $ . "$TESTDIR/helpers.sh"; install_tfprep; released=$TESTDATA/released
  $ lib=$(dirname "$(find "$prefix" -name libtfprep.a)")

Its example builds unchanged, and gives the same scores.

  $ cc $CFLAGS -Wall -Wextra -I"$prefix/include" "$released/classify.c" -L"$lib" -ltfprep -o classify
  $ LD_LIBRARY_PATH=$lib ./classify "$prefix"/share/tfprep/make/example/classifier.{pbtxt,config.pbtxt}
  0.0708
  0.2235
  0.7058

Each of its functions, structs and enumerators is still declared as it was.

  $ cc -E -P -I"$prefix/include" "$prefix/include/tfprep/tfprep.h" | tr -s ' \n' ' ' > declared
  $ while read -r line; do grep -qwF "$line" declared || echo "$line"; done < "$released/declarations.txt"

Each of its commands still has each option.

  $ while IFS=: read -r command options; do
  >   tfprep $command --help | grep -oP '^ {2,6}\K(-., )?--[\w-]+' | tr -s ', ' '\n' > listed
  >   printf '%s\n' $options | grep -vxFf listed | sed "s/^/$command /"
  > done < "$released/flags.txt"
