#include "viewer/panels/layer_stack.h"

#include "scene/expression.h"

#include <math.h>
#include <string.h>

/* What a new layer has beside its source, so that it shows and yet hides nothing. */
static const char *first_settings(int source)
{
    if (source >= SOURCE_NEAREST)
        return "";
    switch (source) {
    case SOURCE_FLAT:
        return "gradient=#102040 opacity=0.4";
    case SOURCE_OUTLINE:
        return "transfer=root gradient=grey blend=multiply";
    case SOURCE_TRAP:
        return "shape=cross transfer=histogram gradient=#fff@0,#000@0.3,#000@1,linear blend=screen";
    case SOURCE_STRIPES:
        return "frequency=5 transfer=histogram gradient=#222@0,#eee@1 blend=overlay";
    case SOURCE_SMOOTH:
    case SOURCE_BANDS:
    case SOURCE_ROOT:
        return "opacity=0.5";
    default:
        return "transfer=histogram gradient=#333@0,#ddd@1 blend=overlay";
    }
}

static void splice(Form *form, int index, int removed, const char *text)
{
    Error error;
    form_conclude(form, layers_splice(&form_draft(form)->look.layers, index, removed, text, &error),
                  &error);
}

static void swap_with_next(Form *form, const Layers *layers, int index)
{
    Text text = {0};
    layer_print(&text, layers, index + 1);
    layer_print(&text, layers, index);
    splice(form, index, 2, text.chars);
    text_free(&text);
}

static bool small_button(Form *form, Box *row, const char *sign, int index, const char *help)
{
    Box box = box_cut_right(row, 20);
    GuiArea area = gui_area(sign, index, box);
    gui_label(box, sign, area.hovered ? RGBA_TEXT : RGBA_FAINT, 0.5F);
    form_explain(form, area.hovered, "%s", help);
    if (area.clicked)
        form_blame(form, "layers");
    return area.clicked;
}

static void show_entry(LayerStack *stack, Form *form, const Layers *layers, int index)
{
    Box row = control_row();
    if (small_button(form, &row, "\u00d7", index, "Removes this layer") && layers->count > 1)
        splice(form, index, 1, "");
    if (small_button(form, &row, "\u2193", index, "Moves it down") && index > 0) {
        swap_with_next(form, layers, index - 1);
        stack->selected = index - 1;
    }
    if (small_button(form, &row, "\u2191", index, "Moves it up") && index + 1 < layers->count) {
        swap_with_next(form, layers, index);
        stack->selected = index + 1;
    }
    Text blend = {0};
    option_print(option_find(LAYER_OPTIONS, "blend"), &layers->items[index], &blend);
    if (control_item(layers->items[index].source, blend.chars, index, row, index == stack->selected)
            .clicked) {
        stack->selected = index;
        form_forget(form);
    }
    text_free(&blend);
}

static void show_adder(LayerStack *stack, Form *form, const Layers *layers)
{
    int source = control_choice("add", control_row(), "Add a layer", SOURCE_NAMES);
    if (source < 0)
        return;
    Text text = {0};
    text_add(&text, "%s %s", SOURCE_NAMES[source], first_settings(source));
    form_blame(form, "layers");
    splice(form, layers->count, 0, text.chars);
    stack->selected = layers->count;
    text_free(&text);
}

/* Gives the layer this source, and after its own settings, which it so overrides, another. */
static void rewrite(Form *form, const Layers *layers, int index, const char *source,
                    const char *setting)
{
    Text old = {0};
    layer_print(&old, layers, index);
    size_t skipped = strlen(layers->items[index].source);
    Text text = {0};
    text_add(&text, "%s%.*s %s", source, (int)(old.length - skipped - 1), old.chars + skipped,
             setting);
    splice(form, index, 1, text.chars);
    text_free(&text);
    text_free(&old);
}

/* Layers share an average, so a change to one's goes to all. */
static void share_average(Layers *layers, const Layer *changed, const Layer *before)
{
    const unsigned averages = (1 << SOURCE_LENGTH) - (1 << SOURCE_STRIPES);
    for (Layer *layer = layers->items; layer < layers->items + layers->count; layer++) {
        unsigned shared = layer_sources(layer) & layer_sources(changed) & averages;
        if (shared && changed->memory != before->memory)
            layer->memory = changed->memory;
        if (shared & 1 << SOURCE_STRIPES)
            layer->frequency = changed->frequency;
    }
}

static void set(Form *form, int index, const Option *option, const char *value)
{
    Layers *layers = &form_draft(form)->look.layers;
    Layer *layer = &layers->items[index];
    const Layer before = *layer;
    Error error;
    bool ok = option_parse(option, layer, value, &error);
    share_average(layers, layer, &before);
    form_conclude(form, ok && layers_splice(layers, 0, 0, "", &error), &error);
}

/* The names are parted by spaces. */
static void show_rows(Form *form, const Layers *layers, int index, const char *names)
{
    for (const char *at = names; *at; at += strcspn(at, " "), at += *at == ' ') {
        char name[24];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(at, " "), at);
        const Option *option = option_find(LAYER_OPTIONS, name);
        const char *value = form_row(form, option, &layers->items[index]);
        if (value)
            set(form, index, option, value);
    }
}

static void show_source(Form *form, const Layers *layers, int index)
{
    const Layer *layer = &layers->items[index];
    control_heading("This layer");
    Box box = form_label(form, "source", "A name, or an expression such as sin(stripes*40)");
    int chosen = control_choice("sources", box_cut_right(&box, 104), "choose", SOURCE_NAMES);
    const char *typed = form_field(form, "source", box, layer->source, "");
    Error error;
    if (chosen >= 0)
        form_blame(form, "source");
    if (typed && !expression_parse(&(Expression){0}, typed, &error))
        form_refuse(form, &error);
    else if (typed || chosen >= 0)
        rewrite(form, layers, index, typed ? typed : SOURCE_NAMES[chosen], "");
    form_show_error(form, "source");
    unsigned sources = layer_sources(layer);
    show_rows(form, layers, index, "blend opacity");
    if (sources &
        (1 << SOURCE_STRIPES | 1 << SOURCE_ANGLE | 1 << SOURCE_DECOMPOSITION | 1 << SOURCE_FIELD))
        show_rows(form, layers, index, "frequency");
    if (sources & ((2 << SOURCE_TRAP) - (1 << SOURCE_LENGTH) - (1 << SOURCE_STRIPES)))
        show_rows(form, layers, index, "memory");
    if (sources & 1 << SOURCE_TRAP)
        show_rows(form, layers, index,
                  layer->shape == TRAP_RING    ? "shape at radius"
                  : layer->shape == TRAP_POINT ? "shape at"
                                               : "shape at turn");
}

static void show_gradient(LayerStack *stack, Form *form, const Layers *layers, int index)
{
    static const char *const kinds[] = {"Palette", "Gradient", "One colour", NULL};
    static const char *const first_values[] = {"palette", "#222@0,#eee@1", "#808080"};
    const Layer *layer = &layers->items[index];
    control_heading("Colours");
    Palette gradient;
    layer_gradient(layers, layer, &gradient);
    Error none;
    if (layer->colours.kind == COLOURS_GREY)
        palette_load(&gradient, "#000@0,#fff@1,linear", &none);
    int kind = layer->colours.kind == COLOURS_OF_PALETTE ? 0 : gradient.stop_count > 1 ? 1 : 2;
    int chosen = control_segments(kinds, kind);
    Text setting = {0};
    if (chosen != kind) {
        text_add(&setting, "gradient=%s", first_values[chosen]);
    } else if (kind > 0 && gradient_editor_show(&stack->editor, form, &gradient)) {
        text_add(&setting, "gradient=");
        palette_print_whole(&setting, &gradient);
    }
    if (setting.length > 0) {
        form_blame(form, "gradient");
        rewrite(form, layers, index, layer->source, setting.chars);
    }
    text_free(&setting);
    form_show_error(form, "gradient");
    if (kind < 2)
        show_rows(form, layers, index, "transfer range density offset wrap");
    if (kind < 2 && layer_is_by_count(layer))
        show_rows(form, layers, index, "cycle-length");
    show_rows(form, layers, index, "where");
}

void layer_stack_show(LayerStack *stack, Form *form)
{
    const Layers layers = form->live->shown.look.layers; /* the controls change the scene's */
    stack->selected = int_min(stack->selected, layers.count - 1);
    int selected = stack->selected;
    show_adder(stack, form, &layers);
    for (int index = layers.count - 1; index >= 0; index--)
        show_entry(stack, form, &layers, index);
    form_show_error(form, "layers");
    if (form->live->shown.look.layers.count != layers.count)
        return;
    show_source(form, &layers, selected);
    show_gradient(stack, form, &layers, selected);
    control_heading("Light");
    show_rows(form, &layers, selected,
              isnan(layers.items[selected].light)
                  ? "light"
                  : "light height depth highlight shadow shine tint");
}
