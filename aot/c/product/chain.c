// A chain (aot/fuse/chain.h) goes down the depthwise stage's output a line at a time. The stage
// before it writes the lines that its window needs into a ring, and the stage after it reads each
// line at once.
#include "aot/fuse/chain.h"
#include "aot/c/product/parts.h"

static void write_stage(Kernel *kernel, const HloInstruction *fusion, const Stage *stage,
                        const char *input, const char *output) {
  const HloInstruction *root = kernel->root, *hero = kernel->hero;
  kernel->stage = (KernelStage){fusion, input, output};
  kernel->root = fusion->callees[0]->root;
  kernel->hero = stage_convolution(fusion);
  ConvolutionShape convolution = describe_convolution(kernel->hero);
  convolution.stage = stage;
  LINE("{");
  if (convolution.groups > 1) emit_depthwise(kernel, &convolution);
  else emit_direct(kernel, &convolution);
  LINE("}");
  kernel->stage = (KernelStage){0};
  kernel->root = root;
  kernel->hero = hero;
}

static void fill_ring(Kernel *kernel, const HloInstruction *first, const Bands *bands,
                      const ConvolutionShape *middle, int64_t ring_lines) {
  Axis down = middle->axes[0];
  LINE("ptrdiff_t top = %s;", moved(kernel, TEXT(D, -down.padding), "current", down.stride));
  LINE("for (next = next < top ? top : next; next < lesser(top + " D ", " D "); next++) {",
       axis_span(down, 1), down.in);
  Stage stage = {bands, "next", TEXT("next %% " D " * " D, ring_lines, middle->axes[1].in)};
  write_stage(kernel, first, &stage, NULL, "ring");
  LINE("}");
}

void emit_chain(Kernel *kernel) {
  const HloComputation *body = kernel->root->parent;
  const HloInstruction *first = NULL, *depthwise = NULL, *last = NULL;
  int64_t work = 0;
  for (size_t i = 0; i < body->instructions.count; i++) {
    const HloInstruction *stage = body->instructions.items[i], *hero = stage_convolution(stage);
    if (!hero) continue;
    work += describe_convolution(hero).work;
    *(convolution_is_depthwise(hero) ? &depthwise : depthwise ? &last : &first) = stage;
  }
  ConvolutionShape middle = describe_convolution(stage_convolution(depthwise));
  Axis down = middle.axes[0], across = middle.axes[1];
  int64_t ring_lines = 1; // A power of two makes the remainder cheap.
  while (ring_lines < axis_span(down, 1)) ring_lines *= 2;
  Bands bands = {middle.batch, down.out, across.out, middle.columns, work, down.out};
  bands_plan(kernel, &bands);
  if (first) bands_scratch(kernel, &bands, "ring", ring_lines * across.in * middle.channels);
  if (last) bands_scratch(kernel, &bands, "filtered", across.out * middle.columns);
  bands_open(kernel, &bands);
  LINE("for (ptrdiff_t current = %s%s; current < %s; current++) {", bands.line,
       first ? ", next = 0" : "", moved(kernel, bands.line, bands.line_count, 1));
  if (first) fill_ring(kernel, first, &bands, &middle, ring_lines);
  const char *row = moved(kernel, "0", moved(kernel, "current", bands.image, down.out), across.out);
  write_stage(kernel, depthwise,
              &(Stage){&bands, "current", last ? "0" : row, first ? ring_lines : 0}, "ring",
              last ? "filtered" : NULL);
  if (last) write_stage(kernel, last, &(Stage){&bands, "current", row, 1}, "filtered", NULL);
  LINE("}");
  bands_close(kernel, &bands, NULL);
}
