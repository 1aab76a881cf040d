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

# Text as one word for the shell; and a file's name, which must not pass for an option either.
tfprep_quote = '$(subst ','\'',$1)'
tfprep_file = $(call tfprep_quote,$(if $(filter -% @%,$(firstword $1)),./)$1)

tfprep_flat_stem = $(subst $(tfprep_space),+_,$(subst /,+-,$(subst +,++,$*)))
tfprep_depfile = $(call tfprep_file,$(TFPREP_DEPFILES)/$(tfprep_flat_stem).d)
tfprep_stamp = $(call tfprep_file,$@)
tfprep_output = $(call tfprep_file,$*$1)
tfprep_input = $(call tfprep_file,$<)
tfprep_config = "$$(graph=$(tfprep_input); printf %s "$${graph%.*}")".config.pbtxt
tfprep_print_settings = printf '%s\n' $(call tfprep_quote,$(TFPREP) $(TFPREP_FLAGS))

# Make sees only the inputs' times, so each recipe is always offered, and is empty unless an input is
# newer, the settings have changed, or an output has been deleted.
tfprep_is_stale = $(filter-out tfprep-force,$?)$(shell $(tfprep_print_settings) | cmp -s - $(tfprep_stamp) \
  $(foreach ending,$(tfprep_endings),&& test -e $(call tfprep_output,$(ending))) || echo yes)

# $1 gives the input. A run that fails leaves no depfile to name an input that has since gone.
define tfprep_lower
@mkdir -p $(call tfprep_file,$(TFPREP_DEPFILES)) "$$(dirname $(tfprep_stamp))" && rm -f $(tfprep_stamp) $(tfprep_depfile)
$(TFPREP) lower $1 $(TFPREP_FLAGS) -o $(call tfprep_output,.hlo.pb) \
  --signature-out $(call tfprep_output,.signature.json) --prepared-out $(call tfprep_output,.prepared.pb) \
  --config-out $(call tfprep_output,.prepared.config.pbtxt) --if-changed \
  --depfile $(tfprep_depfile) --depfile-target $(tfprep_stamp) --depfile-phony --depfile-for make
@$(tfprep_print_settings) > $(tfprep_stamp)
endef

%.tfprep-stamp: %.pb %.config.pbtxt tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_lower,$(tfprep_input) -c $(tfprep_config)))

%.tfprep-stamp: %.pbtxt %.config.pbtxt tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_lower,$(tfprep_input) -c $(tfprep_config)))

%.tfprep-stamp: %/saved_model.pb tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_lower,"$$(dirname $(tfprep_input))"))

%.hlo.pb: %.tfprep-stamp ;
%.signature.json: %.tfprep-stamp ;
%.prepared.pb: %.tfprep-stamp ;
%.prepared.config.pbtxt: %.tfprep-stamp ;

.PRECIOUS: %.tfprep-stamp
.PHONY: tfprep-force
-include $(TFPREP_DEPFILES)/*.d
.DEFAULT_GOAL := $(tfprep_goal)
