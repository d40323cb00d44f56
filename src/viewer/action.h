/* What a key, a button or a row of the menu does. actions.c has the table. */
#ifndef VIEWER_ACTION_H
#define VIEWER_ACTION_H

enum {
    MAX_KEYS = 3,
};

struct App;

/* With no keys it is a heading, or, if it has key_names, something that is done with the mouse. */
typedef struct {
    const char *label;
    const char *key_names;
    int keys[MAX_KEYS];
    int argument;
    void (*run)(struct App *app); /* or else */
    void (*run_with)(struct App *app, int argument);
    const char *option;   /* that it changes; the option's row in a panel shows its key */
    const char *keywords; /* other words by which the search finds it; may be NULL */
} Action;

/* In a table that ends with a row that has no label. NULL if no action has that key. */
static inline const Action *action_find(const Action *actions, int key)
{
    for (; key != 0 && actions->label; actions++) {
        for (int index = 0; index < MAX_KEYS; index++) {
            if (actions->keys[index] == key)
                return actions;
        }
    }
    return 0;
}

#endif
