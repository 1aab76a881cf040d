# shellcheck shell=bash
# One clean file of each kind, and the ways in which files come to be saved.

# shellcheck source=/dev/null
. "$TESTDATA/golden/freeze/helpers.sh"
cp "$TESTDATA"/demo/{graph,config}.pbtxt .
chmod u+w ./*.pbtxt
tfprep convert graph.pbtxt -o graph.pb
tfprep convert config.pbtxt -o config.pb
tfprep feed graph.pb -c config.pb --to pbtxt > stream.pbtxt
tfprep lower graph.pb -c config.pb -o model.hlo
tfprep hlo convert model.hlo -o model.pb
tfprep hlo convert model.hlo -o model.pbtxt
printf '%s\n' 'op { name: "Twin"' '  output_arg { name: "y" type: DT_HALF } }' > ops.pbtxt
echo 'node { name: "t" op: "Twin" }' > twin.pbtxt

# read_as CLEAN FILE runs the command that takes CLEAN's kind of file on FILE.
read_as() {
  case $1 in
    config.*) tfprep lower graph.pb -c "$2" ;;
    graph.*) tfprep lower "$2" -c config.pb ;;
    stream.*) tfprep lower "$2" ;;
    ops.*) tfprep feed twin.pbtxt --feed 't=[2]' --fetch t --op-defs "$2" ;;
    model.*) tfprep hlo verify "$2" -o - ;;
  esac
}

# as_each FILE shows the first line that each reader says of FILE.
as_each() {
  local kind part
  for kind in config graph ops model; do read_as "$kind.pb" "$1" 2>&1 | head -1; done
  tfprep hlo run model.pb "$1" -o out 2>&1 | head -1
  for part in saved_model.pb variables/variables.{index,data-00000-of-00001}; do
    rm -rf copy && cp -r module copy && cp "$1" "copy/$part"
    tfprep lower copy --batch 1 2>&1 | head -1
  done
}

# same FILTER FILE... names each FILE that gives the same result after FILTER, under a bare name.
same() {
  for clean in "${@:2}"; do
    eval "$1" < "$clean" > changed
    read_as "$clean" "$clean" > expected && read_as "$clean" changed | cmp -s - expected &&
      echo "$clean"
  done | xargs
}

protos() { same "$1" {config,graph,stream,ops,model}.pbtxt; }
texts() { same "$1" {config,graph,stream,ops,model}.pbtxt model.hlo; }

before() { printf '%b' "$1" && cat; }
after() { cat && printf '%b' "$1"; }
utf16() { before '\xef\xbb\xbf' | iconv -f UTF-8 -t "UTF-16$1"; }
crlf() { LC_ALL=C sed 's/$/\r/'; }
fence() { before '```proto\n' | after '```\n'; }
logged() { sed 's/^/I0521 12:04:45.883483    1509 dump.cc:186] /'; }
