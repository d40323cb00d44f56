#include "viewer/ui/format.h"

#include <math.h>

enum {
    HEAD = 12,
    TAIL = 7,
    PIXEL_DIGITS = 5,
};

static void add_coordinate(Text *text, const Decimal *number, double depth)
{
    Text digits = {0};
    double places = fmax((depth + decimal_log2(number)) / log2(10), 0);
    decimal_print_short(&digits, number, (int)places + PIXEL_DIGITS);
    const char *whole = text_string(&digits);
    if (digits.length > HEAD + TAIL + 2)
        text_add(text, "%.*s..%s", HEAD, whole, whole + digits.length - TAIL);
    else
        text_add(text, "%s", whole);
    text_free(&digits);
}

Label format_point(const Point *point, double depth)
{
    Text re = {0};
    Text im = {0};
    add_coordinate(&re, &point->re, depth);
    add_coordinate(&im, &point->im, depth);
    bool below = text_string(&im)[0] == '-';
    Label label;
    snprintf(label.text, sizeof label.text, "%s %c %si", text_string(&re), below ? '-' : '+',
             text_string(&im) + below);
    text_free(&re);
    text_free(&im);
    return label;
}

Label format_zoom(const View *view)
{
    Text digits = {0};
    decimal_print_short(&digits, &view->zoom, 3);
    Label label;
    snprintf(label.text, sizeof label.text, "%s", text_string(&digits));
    text_free(&digits);
    return label;
}

Label format_seconds(double seconds)
{
    Label label;
    if (seconds >= 1)
        snprintf(label.text, sizeof label.text, "%.2f s", seconds);
    else
        snprintf(label.text, sizeof label.text, "%.*f ms",
                 seconds < 1e-3  ? 3
                 : seconds < 0.1 ? 2
                                 : 0,
                 seconds * 1e3);
    return label;
}

Label format_duration(double seconds)
{
    const double minute = 60;
    const double hour = 3600;
    double unit = seconds < 1.5 * minute ? 1 : seconds < 1.5 * hour ? minute : hour;
    Label label;
    snprintf(label.text, sizeof label.text, "about %.0f %s", fmax(seconds / unit, 1),
             unit == 1        ? "s"
             : unit == minute ? "min"
                              : "h");
    return label;
}

Label format_route(const RenderStatus *status)
{
    const DeviceInfo *info = status->device;
    const char *rounding = info->fused ? "" : "; with no FMA, pixels may differ";
    Label label;
    if (info->is_host)
        snprintf(label.text, sizeof label.text, "%d thread%s, SIMD %s%s", info->threads,
                 info->threads == 1 ? "" : "s", SIMD_NAMES[info->simd], rounding);
    else
        snprintf(label.text, sizeof label.text, "%s%s",
                 status->interop ? "interop: the pixels stay on the GPU"
                                 : "copying through the host",
                 rounding);
    return label;
}
