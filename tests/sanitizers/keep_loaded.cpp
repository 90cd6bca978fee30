// Linked into every program under a sanitizer. GLFW unloads the GL driver when it ends, and then whatever the driver's
// globals pointed to would count as leaked, from a stack with no names in it.
extern "C" int dlclose(void* /*library*/) { return 0; }
