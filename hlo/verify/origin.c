// Checks that an instruction's `origin` has a value for each leaf of its shape.
#include "hlo/serial/origin.h"

#include "hlo/verify/verifier.h"

// The newer XLA also takes a leaf whose value is not known.
bool verify_origin(Verifier *verifier, const HloInstruction *instruction) {
  const HloValue *encoded = hlo_find(instruction, ATTR_ORIGIN);
  if (!encoded) return true;
  Arena *scratch = verifier->scratch;
  Origin origin = origin_decode(scratch, encoded->string);
  if (origin.is_synthetic_call) return true;
  const Shape *shape = instruction->shape;
  size_t values = 0;
  for (size_t i = 0; i < origin.leaves.count; i++) {
    OriginLeaf leaf = origin.leaves.items[i];
    const Shape *part = shape_at(shape, leaf.position);
    if (!part)
      return verifier_refuse(verifier, instruction,
                             "its origin names element %s, which %s does not have",
                             ints_string(scratch, leaf.position), shape_string(scratch, shape));
    if (shape_is_tuple(part)) continue;
    if (!VERIFY(verifier, instruction, leaf.name.size || verifier->options.newer,
                "its origin has no value for element %s", ints_string(scratch, leaf.position)))
      return false;
    values++;
  }
  return VERIFY(verifier, instruction, values == shape_leaf_count(shape),
                "its origin has %zu value%s, but %s has %zu", values, plural(values),
                shape_string(scratch, shape), shape_leaf_count(shape));
}
