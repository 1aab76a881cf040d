# Pattern rules for GNU Make. See build-rules.md in tfprep's documentation.
#
# From  NAME.pb or NAME.pbtxt, with NAME.config.pbtxt; or from the SavedModel in the folder NAME
# make  NAME.hlo.pb, NAME.signature.json, NAME.prepared.pb and NAME.prepared.config.pbtxt.
#
# NAME.tfprep-stamp stands for the run that writes all four, so that one that comes out the same can
# keep its old time. It holds the program and the flags of that run.

TFPREP ?= tfprep
TFPREP_FLAGS ?=
TFPREP_DEPFILES ?= .tfprep

tfprep_goal := $(.DEFAULT_GOAL)
tfprep_space := $(subst x, ,x)
tfprep_endings := .hlo.pb .signature.json .prepared.pb .prepared.config.pbtxt
tfprep_depfile = $(TFPREP_DEPFILES)/$(subst $(tfprep_space),+_,$(subst /,+-,$(subst +,++,$*))).d
tfprep_config = $$(graph="$<"; echo "$${graph%.*}").config.pbtxt
tfprep_print_settings = printf '%s\n' '$(subst ','\'',$(TFPREP) $(TFPREP_FLAGS))'

# Make sees only the inputs' times, so each recipe is always offered, and is empty unless an input is
# newer, the settings have changed, or an output has been deleted.
tfprep_is_stale = $(filter-out tfprep-force,$?)$(shell $(tfprep_print_settings) | cmp -s - "$@" \
  $(foreach ending,$(tfprep_endings),&& test -e "$*$(ending)") || echo yes)

# $1 gives the input. A run that fails leaves no depfile to name an input that has since gone.
define tfprep_lower
@mkdir -p "$(TFPREP_DEPFILES)" "$$(dirname "$@")" && rm -f "$@" "$(tfprep_depfile)"
$(TFPREP) lower $1 $(TFPREP_FLAGS) -o "$*.hlo.pb" --signature-out "$*.signature.json" \
  --prepared-out "$*.prepared.pb" --config-out "$*.prepared.config.pbtxt" --if-changed \
  --depfile "$(tfprep_depfile)" --depfile-target "$@" --depfile-phony
@$(tfprep_print_settings) > "$@"
endef

%.tfprep-stamp: %.pb %.config.pbtxt tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_lower,"$<" -c "$(tfprep_config)"))

%.tfprep-stamp: %.pbtxt %.config.pbtxt tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_lower,"$<" -c "$(tfprep_config)"))

%.tfprep-stamp: %/saved_model.pb tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_lower,"$$(dirname "$<")"))

%.hlo.pb: %.tfprep-stamp ;
%.signature.json: %.tfprep-stamp ;
%.prepared.pb: %.tfprep-stamp ;
%.prepared.config.pbtxt: %.tfprep-stamp ;

.PRECIOUS: %.tfprep-stamp
.PHONY: tfprep-force
-include $(TFPREP_DEPFILES)/*.d
.DEFAULT_GOAL := $(tfprep_goal)
