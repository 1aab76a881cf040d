// Where paths meet, after branches or round a loop, HLO wants one shape. A form is a shape that
// data of several sizes fit: an axis on which they differ is bounded by the largest.
#ifndef TFPREP_TF2XLA_RULE_FORM_H
#define TFPREP_TF2XLA_RULE_FORM_H

#include "tf2xla/rule/datums.h"

typedef struct {
  int64_t bound;
  bool is_bounded;
} FormAxis;

// Of a tensor; or of a sequence, whose length comes before the axes of its elements. Else empty.
typedef struct {
  FormAxis *axes;
  size_t rank;
} Form;

Form form_of(Arena *arena, Datum datum);

// Widens a form to take another's data too. Returns whether it had to.
bool form_join(Arena *arena, Form *form, Form other);

// Pads or cuts a datum to a form. A store is changed in place.
void datum_conform(Builder *builder, Datum *datum, Form form);

// Whether one form can take both: they differ in nothing but sizes.
bool datums_are_alike(Datum a, Datum b);

// Gives a store the parts that only `model` has, as zeros, and takes in what `model` knows of its
// elements. Returns whether that changed it. The two must have one form.
bool store_adopt(Lowering *op, Store *store, const Store *model);

// Makes the outcomes of a conditional's branches, which have been left, hold the same parts in the
// same forms, or refuses them.
void datums_unify(Lowering *op, const Datums *outcomes, const Branch *branches, size_t count);

#endif
