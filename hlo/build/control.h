// Loops, branches and calls. Inside a loop or a branch, values from outside are simply used: the
// builder passes in those that are needed, and constants among them stay constant.
#ifndef TFPREP_HLO_BUILD_CONTROL_H
#define TFPREP_HLO_BUILD_CONTROL_H

#include "hlo/build/builder.h"

//   Loop *loop = loop_open(builder, VALUES(x));
//   loop_while(loop, less(loop_state(loop, 0), limit));
//   x = loop_close(loop, VALUES(add(loop_state(loop, 0), step))).items[0];
typedef struct Loop Loop;

// After this the condition is built, and after loop_while the body.
Loop *loop_open(Builder *builder, Values initial);
void loop_while(Loop *loop, Value predicate);

// Instead of those two: a loop that runs `count` times, an integer scalar. It opens at its body.
Loop *loop_open_counted(Value count, Values initial);
Value loop_counter(const Loop *loop);

// A variable, as the condition or the body sees it.
Value loop_state(const Loop *loop, size_t index);
Values loop_states(const Loop *loop);

// Takes each variable's next value, and returns each one's last.
Values loop_close(Loop *loop, Values next);

// Leaves the body without making the loop.
void loop_cancel(Loop *loop);

// Open each branch, build its results and leave it; then pass them all to `conditional`.
typedef struct {
  Scope *scope;
  Values results;
} Branch;

Scope *branch_open(Builder *builder);
void branch_leave(Scope *scope);
void branch_resume(Scope *scope); // To add to one that has been left.

// The outer value that this one stands for, if it was captured; else the value itself.
Value uncaptured(Value value);

// A pred selects the first of two branches if it is true. An s32 is an index, and one out of range
// selects the last.
Values conditional(Value selector, const Branch *branches, size_t count);

// A computation that can be called many times. While it is built its parameters stand for the
// first call's arguments, so they fold if those do.
typedef struct Callee Callee;

Callee *callee_open(Builder *builder, Span name, Values arguments);
Values callee_parameters(const Callee *callee);
void callee_close(Callee *callee, Values results);

// Whether building it folded this parameter, so that it only suits calls with the same constant.
bool callee_folded(const Callee *callee, size_t index);

// The arguments must match the first call's in their shapes and in which of them are constant.
Values call(Callee *callee, Values arguments);

#endif
