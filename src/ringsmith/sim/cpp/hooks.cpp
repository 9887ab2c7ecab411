// SPDX-License-Identifier: Apache-2.0
//
// Turns a failed assertion, $stop or $fatal into an exception that carries the model's message.
#include <cstdarg>
#include <cstdio>
#include <string>

static thread_local std::string last_message;

int rs_printf(const char* format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  last_message = text;
  // An error is reported by the exception that follows it; $display goes to standard error.
  if (last_message.find("%Error") == std::string::npos &&
      last_message.find("%Fatal") == std::string::npos) {
    fputs(text, stderr);
    last_message.clear();
  }
  return length;
}

void vl_fatal(const char* file, int line, const char*, const char* cause) {
  std::string message;
  message.swap(last_message);
  if (message.empty()) message = std::string(file) + ":" + std::to_string(line) + ": " + cause;
  throw std::runtime_error(message);
}

void vl_stop(const char* file, int line, const char* scope) {
  vl_fatal(file, line, scope, "$stop");
}

void vl_stop_maybe(const char* file, int line, const char* scope, bool) {
  vl_stop(file, line, scope);
}

void vl_finish(const char* file, int line, const char* scope) {
  vl_fatal(file, line, scope, "$finish");
}
