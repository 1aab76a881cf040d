# Pattern rules for GNU Make. See build-rules.md in tfprep's documentation.
#
# From  NAME.pb or NAME.pbtxt, with NAME.config.pbtxt; or from the SavedModel in the folder NAME
# make  NAME.hlo.pb, NAME.signature.json, NAME.prepared.pb and NAME.prepared.config.pbtxt.
#
# NAME.tfprep-stamp stands for the run that writes all four, so that one that comes out the same can
# keep its old time.

TFPREP ?= tfprep
TFPREP_FLAGS ?=
TFPREP_DEPFILES ?= .tfprep

tfprep_goal := $(.DEFAULT_GOAL)
tfprep_space := $(subst x, ,x)
tfprep_endings := .hlo.pb .signature.json .prepared.pb .prepared.config.pbtxt
tfprep_escape = $(subst $(tfprep_space),\ ,$1)
tfprep_depfile = $(TFPREP_DEPFILES)/$(subst $(tfprep_space),+_,$(subst /,+-,$(subst +,++,$*))).d
tfprep_config = $$(graph="$<"; echo "$${graph%.*}").config.pbtxt

# $1 gives the input. The lines added to the depfile repeat the run if an output has been deleted.
define tfprep_lower
@mkdir -p "$(TFPREP_DEPFILES)" "$$(dirname "$@")"
$(TFPREP) lower $1 $(TFPREP_FLAGS) -o "$*.hlo.pb" --signature-out "$*.signature.json" \
  --prepared-out "$*.prepared.pb" --config-out "$*.prepared.config.pbtxt" --if-changed \
  --depfile "$(tfprep_depfile)" --depfile-target "$@" --depfile-phony
@for ending in $(tfprep_endings); do \
  printf '%s: $$(if $$(wildcard %s),,tfprep-force)\n' "$(call tfprep_escape,$@)" \
    "$(call tfprep_escape,$*)$$ending"; done >> "$(tfprep_depfile)"
@touch "$@"
endef

%.tfprep-stamp: %.pb %.config.pbtxt
	$(call tfprep_lower,"$<" -c "$(tfprep_config)")

%.tfprep-stamp: %.pbtxt %.config.pbtxt
	$(call tfprep_lower,"$<" -c "$(tfprep_config)")

%.tfprep-stamp: %/saved_model.pb
	$(call tfprep_lower,"$$(dirname "$<")")

%.hlo.pb: %.tfprep-stamp ;
%.signature.json: %.tfprep-stamp ;
%.prepared.pb: %.tfprep-stamp ;
%.prepared.config.pbtxt: %.tfprep-stamp ;

.PRECIOUS: %.tfprep-stamp
.PHONY: tfprep-force
-include $(TFPREP_DEPFILES)/*.d
.DEFAULT_GOAL := $(tfprep_goal)
