/* OpenGL 2.1, through GLEW and freeglut. */
#ifndef VIEWER_GL_H
#define VIEWER_GL_H

#include "base/error.h"
#include "viewer/ui/box.h"

#include <GL/glew.h> /* before any other OpenGL header */

#include <GL/freeglut.h>

/* On Windows freeglut includes windows.h, which defines these words away. */
#undef near
#undef far

/* Opens a window with a current context, or says why it cannot. */
bool gl_open_window(int width, int height, Error *error);

/* The longest side that both a texture and the viewport may have. */
int gl_max_side(void);

/* From shaders/NAME.vert and shaders/NAME.frag. Returns 0 on failure. */
GLuint gl_program(const char *name, Error *error);

/* A bound texture that is filtered, and repeats its edges. */
GLuint gl_texture(void);

#endif
