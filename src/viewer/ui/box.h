/* Rectangles and colours, for all that is drawn in the window. */
#ifndef VIEWER_UI_BOX_H
#define VIEWER_UI_BOX_H

#include <stdbool.h>
#include <stdint.h>

/* In the window's pixels, from its top left corner. */
typedef struct {
    float x, y, width, height;
} Box;

static inline bool box_holds(Box box, double x, double y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/* 0xRRGGBBAA */
typedef uint32_t Rgba;

#define RGBA_PANEL 0x0c0e14d8U
#define RGBA_MENU 0x0c0e14f4U
#define RGBA_TEXT 0xf2f4f8ffU
#define RGBA_DIM 0xa9b1c0ffU
#define RGBA_FAINT 0x778094ffU
#define RGBA_ACCENT 0xffcf5cffU
#define RGBA_WARNING 0xff9d8affU
#define RGBA_SHADOW 0x000000a0U
#define RGBA_HOVER 0xffffff28U
#define RGBA_SURFACE 0x12151dffU
#define RGBA_CONTROL 0x222734ffU
#define RGBA_RAISED 0x333a4cffU

#endif
