// Embind prints a type's address when a binding is missing, which none is. Nothing else in the core prints,
// so this stand-in keeps 3 KB of `printf` out of embed.js.

extern "C" int siprintf(char* text, const char* /*format*/, ...) {
  *text = 0;
  return 0;
}
