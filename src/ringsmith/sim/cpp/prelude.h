// SPDX-License-Identifier: Apache-2.0
//
// Included ahead of every file of a simulator, Verilator's runtime too, and precompiled. It sends
// the model's messages and fatal errors to hooks.cpp, so that neither reaches the host process.
#ifndef RS_PRELUDE_H
#define RS_PRELUDE_H

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_USER_STOP_MAYBE
#define VL_PRINTF rs_printf
int rs_printf(const char* format, ...);
void vl_stop_maybe(const char* file, int line, const char* scope, bool maybe);

#include <stdexcept>

#include "verilated.h"
#include "verilated_syms.h"

#endif
