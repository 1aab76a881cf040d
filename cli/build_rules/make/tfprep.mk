# Pattern rules for GNU Make. See build-rules.md in tfprep's documentation.
#
# From  NAME.pb or NAME.pbtxt, with NAME.config.pbtxt; or from the SavedModel in the folder NAME
# make  NAME.hlo.pb, NAME.signature.json, NAME.prepared.pb and NAME.prepared.config.pbtxt;
# or    NAME.c and NAME.h, and NAME.weights if they need it.
#
# NAME.tfprep-stamp stands for the run that writes the first four, and NAME.tfprep-c-stamp for the
# other, so that a file that comes out the same can keep its old time. Each holds the program and the
# flags of its run.

TFPREP ?= tfprep
TFPREP_FLAGS ?=
TFPREP_COMPILE_FLAGS ?=
TFPREP_DEPFILES ?= .tfprep

tfprep_goal := $(.DEFAULT_GOAL)
tfprep_space := $(subst x, ,x)
tfprep_endings = $(if $(tfprep_for_c),.c .h,.hlo.pb .signature.json .prepared.pb .prepared.config.pbtxt)

# Text as one word for the shell; and a file's name, which must not pass for an option either.
tfprep_quote = '$(subst ','\'',$1)'
tfprep_file = $(call tfprep_quote,$(if $(filter -% @%,$(firstword $1)),./)$1)

# A makefile that uses the lowered files may have its own way to NAME.o, by a pattern rule or from a
# NAME.c on a vpath, which a rule for NAME.c would override.
tfprep_makefiles := $(foreach file,$(filter-out $(lastword $(MAKEFILE_LIST)),$(MAKEFILE_LIST)),$(call tfprep_file,$(file)))
tfprep_mentions = $(shell grep -lsE $(call tfprep_quote,$1) $(tfprep_makefiles) </dev/null)
tfprep_lowered := [.](hlo[.]pb|signature[.]json|prepared[.])
TFPREP_C_RULES ?= $(if $(or $(call tfprep_mentions,%[.]o *:.*%$(tfprep_lowered)),$(and \
  $(call tfprep_mentions,^ *(vpath |VPATH)),$(call tfprep_mentions,$(tfprep_lowered)))),no,yes)

tfprep_for_c = $(filter %.tfprep-c-stamp,$(lastword $@))
tfprep_flat_stem = $(subst $(tfprep_space),+_,$(subst /,+-,$(subst +,++,$*)))
tfprep_depfile = $(call tfprep_file,$(TFPREP_DEPFILES)/$(tfprep_flat_stem)$(tfprep_for_c:%=+c).d)
tfprep_stamp = $(call tfprep_file,$@)
tfprep_output = $(call tfprep_file,$*$1)
tfprep_input = $(call tfprep_file,$<)
tfprep_config = "$$(graph=$(tfprep_input); printf %s "$${graph%.*}")".config.pbtxt
tfprep_flags = $(TFPREP_FLAGS)$(if $(tfprep_for_c), $(TFPREP_COMPILE_FLAGS))
# Only some models have a file of weights, so the stamp also says whether there was one.
tfprep_print_settings = { printf '%s\n' $(call tfprep_quote,$(TFPREP) $(tfprep_flags));$(if \
  $(tfprep_for_c), test ! -e $(call tfprep_output,.weights) || echo weights;) }

# Make sees only the inputs' times, so each recipe is always offered, and is empty unless an input is
# newer, the settings have changed, or an output has been deleted.
tfprep_is_stale = $(filter-out tfprep-force,$?)$(shell $(tfprep_print_settings) | cmp -s - $(tfprep_stamp) \
  $(foreach ending,$(tfprep_endings),&& test -e $(call tfprep_output,$(ending))) || echo yes)

# $1 is the command and its files. A run that fails leaves no depfile to name an input that has gone.
define tfprep_run
@mkdir -p $(call tfprep_file,$(TFPREP_DEPFILES)) "$$(dirname $(tfprep_stamp))" && rm -f $(tfprep_stamp) $(tfprep_depfile)
$(TFPREP) $1 $(tfprep_flags) --if-changed \
  --depfile $(tfprep_depfile) --depfile-target $(tfprep_stamp) --depfile-phony --depfile-for make
@$(tfprep_print_settings) > $(tfprep_stamp)
endef

# $1 gives the input.
tfprep_lower = $(call tfprep_run,lower $1 -o $(call tfprep_output,.hlo.pb) \
  --signature-out $(call tfprep_output,.signature.json) --prepared-out $(call tfprep_output,.prepared.pb) \
  --config-out $(call tfprep_output,.prepared.config.pbtxt))
tfprep_compile = $(if $(call tfprep_is_foreign,.c .h),,$(call tfprep_run,compile $1 -o $(call tfprep_output,.c)))

# Whether a file with one of these endings is someone's own, which must not be overwritten, nor hidden
# if it is on VPATH.
tfprep_vpath = $(foreach folder,$(subst :, ,$(VPATH)),$(call tfprep_file,$(folder))/)
tfprep_is_ours = head -n 1 "$$file" | grep -q 'written by tfprep'
tfprep_is_foreign = $(shell for file in $(foreach folder,'' $(tfprep_vpath),$(foreach \
  ending,$1,$(folder)$(call tfprep_output,$(ending)))); do test ! -e "$$file" || $(tfprep_is_ours) || echo yes; done)
tfprep_check_made = $(if $(call tfprep_is_foreign,c h),$(if $(shell test -e $(call tfprep_file,$@) || echo no), \
  $(error cannot make $@: that would replace $*c or $*h, which tfprep did not write; see TFPREP_C_RULES)))

# The files on VPATH that are someone's own, and have the name of a model. A name that Make might
# not read as one is left to that check.
tfprep_hash := \#
tfprep_foreign_on_vpath = $(if $(VPATH),$(shell for file in $(tfprep_vpath:%=%*.[ch]); do \
  name=$${file$(tfprep_hash)$(tfprep_hash)*/}; for folder in ./ $(tfprep_vpath); do model=$$folder$${name%.?}; \
    test -e "$$model.config.pbtxt" -o -e "$$model/saved_model.pb" && ! $(tfprep_is_ours) && echo "$$name"; \
  done; done | grep -x '[-+.[:alnum:]_]*'))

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

ifeq ($(TFPREP_C_RULES),yes)
%.tfprep-c-stamp: %.pb %.config.pbtxt tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_compile,$(tfprep_input) -c $(tfprep_config)))

%.tfprep-c-stamp: %.pbtxt %.config.pbtxt tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_compile,$(tfprep_input) -c $(tfprep_config)))

%.tfprep-c-stamp: %/saved_model.pb tfprep-force
	$(if $(tfprep_is_stale),$(call tfprep_compile,"$$(dirname $(tfprep_input))"))

# The dot is in the stem. Make prefers a shorter one, and so any rule of your own for %.c or %.h.
%c: %tfprep-c-stamp
	$(tfprep_check_made)

%h: %tfprep-c-stamp
	$(tfprep_check_made)

# To remake one of these, Make would stop looking for it on VPATH.
$(sort $(tfprep_foreign_on_vpath)): ;

# Else Make would take a SavedModel's folder for a program to link from NAME.c.
%:: %/saved_model.pb ;

.PRECIOUS: %.tfprep-c-stamp %c %h
endif

.PRECIOUS: %.tfprep-stamp
.PHONY: tfprep-force
-include $(TFPREP_DEPFILES)/*.d
.DEFAULT_GOAL := $(tfprep_goal)
