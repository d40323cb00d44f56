/* The only C++, since that is Dear ImGui's language. */
extern "C" {
#include "viewer/ui/gui.h"
}

#include <imgui.h>

#include <backends/imgui_impl_opengl2.h>
#include <cmath>
#include <cstring>

namespace
{

const ImGuiKey KEYS[GUI_KEY_COUNT] = {
    ImGuiKey_Tab,    ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_Home,   ImGuiKey_End,
    ImGuiKey_Delete, ImGuiKey_Backspace, ImGuiKey_Enter,      ImGuiKey_Escape, ImGuiKey_A,
    ImGuiKey_C,      ImGuiKey_V,         ImGuiKey_X,          ImGuiKey_Y,      ImGuiKey_Z};

/* Latin, Greek, Cyrillic and a few signs: what the embedded font has. */
const ImWchar GLYPHS[] = {0x20, 0x17f, 0x384, 0x491, 0x2013, 0x2026, 0x2191, 0x2193, 0};

struct {
    float scale;
    Box areas[2]; /* what is not yet taken of the window, and of its list */
    int depth;
    char *edited;
    int edited_size;
    bool selects_nothing, closes_popup;
} gui;

ImU32 packed(Rgba colour)
{
    return IM_COL32(colour >> 24, colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff);
}

ImVec2 first_corner(Box box)
{
    return {box.x, box.y};
}

ImVec2 last_corner(Box box)
{
    return {box.x + box.width, box.y + box.height};
}

void set_style()
{
    const struct {
        ImGuiCol part;
        Rgba colour;
    } colours[] = {
        {ImGuiCol_Text, RGBA_TEXT},
        {ImGuiCol_TextDisabled, RGBA_FAINT},
        {ImGuiCol_WindowBg, RGBA_SURFACE},
        {ImGuiCol_PopupBg, RGBA_CONTROL},
        {ImGuiCol_Border, RGBA_RAISED},
        {ImGuiCol_FrameBg, RGBA_CONTROL},
        {ImGuiCol_ScrollbarBg, 0},
        {ImGuiCol_ScrollbarGrab, RGBA_RAISED},
        {ImGuiCol_HeaderHovered, RGBA_RAISED},
        {ImGuiCol_HeaderActive, RGBA_RAISED},
        {ImGuiCol_TextSelectedBg, RGBA_ACCENT & 0xffffff60U},
    };
    ImGuiStyle &style = ImGui::GetStyle();
    for (const auto &entry : colours)
        style.Colors[entry.part] = ImGui::ColorConvertU32ToFloat4(packed(entry.colour));
    style.FrameRounding = style.PopupRounding = gui_size(4);
    style.FramePadding = {gui_size(6), gui_size(4)};
    style.WindowPadding = {gui_size(8), gui_size(6)};
    style.ItemSpacing = style.ItemInnerSpacing = {gui_size(6), gui_size(5)};
    style.ScrollbarSize = gui_size(10);
    style.WindowMinSize = {1, 1};
}

void begin_area(float right_margin)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImVec2 size = ImGui::GetContentRegionAvail();
    gui.areas[gui.depth++] = {corner.x, corner.y, size.x - right_margin, size.y};
}

void reserve_edited(int size)
{
    if (size <= gui.edited_size)
        return;
    ImGui::MemFree(gui.edited);
    gui.edited = static_cast<char *>(ImGui::MemAlloc(static_cast<size_t>(size)));
    gui.edited_size = size;
}

int on_edit(ImGuiInputTextCallbackData *data)
{
    if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        reserve_edited(data->BufSize);
        data->Buf = gui.edited;
    } else if (gui.selects_nothing) {
        data->SelectionStart = data->SelectionEnd = data->CursorPos = data->BufTextLen;
        gui.selects_nothing = false;
    }
    return 0;
}

} // namespace

void gui_open(const GuiConfig *config)
{
    gui = {};
    gui.scale = config->scale;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; /* the window rests between events */
    io.GetClipboardTextFn = config->read_clipboard;
    io.SetClipboardTextFn = config->write_clipboard;
    io.ClipboardUserData = config->context;
#if IMGUI_VERSION_NUM < 18700
    for (ImGuiKey key : KEYS)
        io.KeyMap[key] = key;
#else
    io.ConfigInputTrickleEventQueue = false;
#endif
    ImFontConfig font;
    font.FontDataOwnedByAtlas = false;
    font.OversampleH = 1;
    font.PixelSnapH = true;
    font.RasterizerMultiply = 1.15F; /* light strokes look thin on a dark background */
    io.Fonts->AddFontFromMemoryTTF(const_cast<void *>(config->font), config->font_bytes,
                                   gui_size(17), &font, GLYPHS);
    set_style();
    ImGui_ImplOpenGL2_Init();
}

void gui_close(void)
{
    ImGui::MemFree(gui.edited);
    ImGui_ImplOpenGL2_Shutdown();
    ImGui::DestroyContext();
}

float gui_size(float pixels)
{
    return std::round(pixels * gui.scale);
}

void gui_move(int x, int y)
{
    ImGui::GetIO().MousePos = {static_cast<float>(x), static_cast<float>(y)};
}

void gui_button(bool down)
{
    ImGui::GetIO().MouseDown[0] = down;
}

void gui_wheel(int notches)
{
    ImGui::GetIO().MouseWheel += static_cast<float>(notches);
}

void gui_modifiers(bool shift, bool control)
{
    ImGuiIO &io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
    io.KeyShift = shift;
    io.KeyCtrl = control;
#else
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
#endif
}

void gui_key(GuiKey key, bool down)
{
    gui.closes_popup = key == GUI_KEY_ESCAPE && down;
#if IMGUI_VERSION_NUM < 18700
    ImGui::GetIO().KeysDown[KEYS[key]] = down;
#else
    ImGui::GetIO().AddKeyEvent(KEYS[key], down);
#endif
}

void gui_character(unsigned code_point)
{
    ImGui::GetIO().AddInputCharacter(code_point);
}

bool gui_has_pointer(void)
{
    return ImGui::GetIO().WantCaptureMouse;
}

bool gui_has_keyboard(void)
{
    return ImGui::GetIO().WantTextInput;
}

bool gui_has_popup(void)
{
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

bool gui_is_dragging(void)
{
    return ImGui::IsAnyItemActive() && ImGui::IsMouseDown(0);
}

void gui_begin_frame(int width, int height, double seconds)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
    io.DeltaTime = std::fmax(static_cast<float>(seconds), 1e-6F);
    ImGui_ImplOpenGL2_NewFrame();
    ImGui::NewFrame();
}

void gui_end_frame(void)
{
    ImGui::Render();
}

void gui_draw(void)
{
    ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
}

void gui_begin_window(const char *id, Box box, float padding, bool floats)
{
    ImGui::SetNextWindowPos(first_corner(box));
    ImGui::SetNextWindowSize({std::fmax(box.width, 1.0F), std::fmax(box.height, 1.0F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(padding, padding));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, floats ? gui_size(8) : 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, floats ? 1.0F : 0);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse |
                     (floats ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus));
    ImGui::PopStyleVar(3);
    begin_area(0);
}

void gui_end_window(void)
{
    gui.depth--;
    ImGui::End();
}

/* The scroll bar has the window's margin, so that the rows keep their width when it comes. */
void gui_begin_list(const char *id, Box box)
{
    ImGui::SetCursorScreenPos(first_corner(box));
    ImGui::BeginChild(id, {std::fmax(box.width + gui_size(11), 1.0F), std::fmax(box.height, 1.0F)});
    begin_area(ImGui::GetContentRegionAvail().x - box.width);
}

void gui_end_list(void)
{
    gui.depth--;
    ImGui::EndChild();
}

Box gui_take(float height)
{
    Box &area = gui.areas[gui.depth - 1];
    Box strip = {area.x, area.y, area.width, height};
    ImGui::SetCursorScreenPos(first_corner(strip));
    ImGui::Dummy({strip.width, strip.height});
    area.y += height + gui_size(5);
    area.height -= height + gui_size(5);
    return strip;
}

Box gui_rest(void)
{
    return gui.areas[gui.depth - 1];
}

GuiArea gui_area(const char *id, int index, Box box)
{
    GuiArea area = {};
    ImGui::SetCursorScreenPos(first_corner(box));
    ImGui::PushID(index);
    area.clicked =
        ImGui::InvisibleButton(id, {std::fmax(box.width, 1.0F), std::fmax(box.height, 1.0F)});
    ImGui::PopID();
    area.visible = ImGui::IsItemVisible();
    area.hovered = ImGui::IsItemHovered();
    area.pressed = ImGui::IsItemActivated();
    area.held = ImGui::IsItemActive();
    area.double_clicked = area.hovered && ImGui::IsMouseDoubleClicked(0);
    area.fine = ImGui::GetIO().KeyShift;
    area.x = ImGui::GetIO().MousePos.x;
    area.y = ImGui::GetIO().MousePos.y;
    return area;
}

GuiEdit gui_field(const char *id, Box box, const char *text, const char *hint, bool focus)
{
    size_t size = std::strlen(text) + 1;
    reserve_edited(static_cast<int>(size));
    std::memcpy(gui.edited, text, size);
    ImGui::SetCursorScreenPos(first_corner(box));
    ImGui::SetNextItemWidth(std::fmax(box.width, 1.0F));
    ImGui::PushID(id);
    if (focus)
        ImGui::SetKeyboardFocusHere();
    gui.selects_nothing |= focus;
    GuiEdit edit = {};
    if (ImGui::InputTextWithHint(
            "", hint, gui.edited, static_cast<size_t>(gui.edited_size),
            ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_CallbackAlways, on_edit))
        edit.text = gui.edited;
    ImGui::PopID();
    edit.hovered = ImGui::IsItemHovered();
    edit.active = ImGui::IsItemActive();
    edit.finished = ImGui::IsItemDeactivated();
    edit.entered = edit.finished && ImGui::IsKeyPressed(ImGuiKey_Enter);
    if (edit.active)
        gui_outline(box, RGBA_ACCENT, gui_size(4));
    return edit;
}

int gui_choose(const char *id, Box box, bool opens, const char *const *choices)
{
    if (opens)
        ImGui::OpenPopup(id);
    if (!ImGui::IsPopupOpen(id))
        return -1;
    int count = 0;
    while (choices[count] != nullptr)
        count++;
    float window_height = ImGui::GetIO().DisplaySize.y;
    float height =
        std::fmin(static_cast<float>(count) * ImGui::GetTextLineHeightWithSpacing() + gui_size(8),
                  window_height);
    ImGui::SetNextWindowPos({box.x, std::fmin(box.y + box.height, window_height - height)});
    ImGui::SetNextWindowSize({box.width, height});
    int chosen = -1;
    if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove))
        return chosen;
    for (int index = 0; index < count; index++)
        chosen = ImGui::Selectable(choices[index]) ? index : chosen;
    if (gui.closes_popup)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}

bool gui_colour_picker(const char *id, float *levels, bool with_opacity)
{
    Box area = gui_rest();
    float width = std::fmin(area.width, gui_size(210));
    ImGui::SetCursorScreenPos({area.x + std::round((area.width - width) / 2), area.y});
    ImGui::SetNextItemWidth(width);
    bool changed = ImGui::ColorPicker4(
        id, levels,
        ImGuiColorEditFlags_NoLabel | ImGuiColorEditFlags_NoSidePreview |
            ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions |
            (with_opacity ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha));
    gui_take(ImGui::GetItemRectSize().y);
    return changed;
}

void gui_fill(Box box, Rgba colour, float radius)
{
    ImGui::GetWindowDrawList()->AddRectFilled(first_corner(box), last_corner(box), packed(colour),
                                              radius);
}

void gui_outline(Box box, Rgba colour, float radius)
{
    ImGui::GetWindowDrawList()->AddRect(first_corner(box), last_corner(box), packed(colour), radius,
                                        0, gui_size(1.4F));
}

void gui_ramp(Box box, Rgba left, Rgba right)
{
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(first_corner(box), last_corner(box),
                                                        packed(left), packed(right), packed(right),
                                                        packed(left));
}

void gui_line(float x0, float y0, float x1, float y1, Rgba colour)
{
    ImGui::GetWindowDrawList()->AddLine({x0, y0}, {x1, y1}, packed(colour), gui_size(1.4F));
}

void gui_image(Box box, unsigned texture)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how ImGui takes it */
    ImTextureID name = (ImTextureID) static_cast<intptr_t>(texture);
    ImGui::GetWindowDrawList()->AddImageRounded(name, first_corner(box), last_corner(box), {0, 0},
                                                {1, 1}, IM_COL32_WHITE, gui_size(4));
}

void gui_label(Box box, const char *text, Rgba colour, float across)
{
    const char *const ellipsis = "\u2026";
    if (!ImGui::IsRectVisible(first_corner(box), last_corner(box)))
        return;
    ImFont *font = ImGui::GetFont();
    float size = ImGui::GetFontSize();
    float width = gui_label_width(text);
    const char *end = nullptr;
    if (width > box.width)
        width =
            font->CalcTextSizeA(size, box.width - gui_label_width(ellipsis), 0, text, nullptr, &end)
                .x;
    ImVec2 at = {std::round(box.x + (end != nullptr ? 0 : (box.width - width) * across)),
                 std::round(box.y + (box.height - size) / 2)};
    ImGui::GetWindowDrawList()->AddText(at, packed(colour), text, end);
    if (end != nullptr)
        ImGui::GetWindowDrawList()->AddText({at.x + width, at.y}, packed(colour), ellipsis);
}

float gui_label_width(const char *text)
{
    return ImGui::CalcTextSize(text).x;
}

void gui_paragraph(Box box, const char *text, Rgba colour)
{
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, first_corner(box), packed(colour), text,
                                        nullptr, box.width);
}

float gui_paragraph_height(const char *text, float width)
{
    return ImGui::CalcTextSize(text, nullptr, false, width).y;
}
