/* The console belongs to the shell, which keeps whatever modes a command leaves it in. */
#ifndef FRAG_SYSTEM_COMMAND_WINDOWS_MODES_H
#define FRAG_SYSTEM_COMMAND_WINDOWS_MODES_H

/* Makes it take UTF-8 and escape sequences. */
void set_console_modes(void);

/* Also undoes console_enter. */
void restore_console_modes(void);

#endif
