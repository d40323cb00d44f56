#include "viewer/storyboard.h"

#include "base/folder.h"
#include "base/hash.h"
#include "base/system.h"
#include "video/timeline_file.h"
#include "viewer/file_names.h"

#include <stdio.h>

static uint64_t hash_of(const Timeline *timeline)
{
    Text text = {0};
    timeline_print(&text, timeline);
    uint64_t hash = hash_bytes(HASH_START, text.chars, text.length);
    text_free(&text);
    return hash;
}

void storyboard_save(Storyboard *board, const char *folder)
{
    Text path = {0};
    Error error;
    if (claim_dated_name(&path, folder, "juliascope-", "timeline", &error) &&
        timeline_save(&board->timeline, path.chars, &error)) {
        board->saved_hash = hash_of(&board->timeline);
        fprintf(stderr, "Saved %s\n", path.chars);
        notice_say(board->notice, "Saved %s", path.chars);
    } else {
        notice_warn(board->notice, &error);
        if (path.chars)
            remove(path.chars);
    }
    text_free(&path);
}

/* Quitting asks no question, so it must lose none. */
static void keep_unsaved_keys(Storyboard *board)
{
    if (board->timeline.count == 0 || hash_of(&board->timeline) == board->saved_hash)
        return;
    Text folder = {0};
    Error error;
    if (system_add_user_folder(&folder, USER_STATE, &error) &&
        folder_make_all(folder.chars, &error))
        storyboard_save(board, folder.chars);
    else
        notice_warn(board->notice, &error);
    text_free(&folder);
}

void storyboard_set(Storyboard *board, const Timeline *timeline)
{
    keep_unsaved_keys(board);
    timeline_copy(&board->timeline, timeline);
    board->saved_hash = hash_of(timeline);
}

void storyboard_finish(Storyboard *board)
{
    keep_unsaved_keys(board);
    timeline_destroy(&board->timeline);
}
