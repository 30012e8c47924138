/* The start and end of a command. Unlike the rest of the system layer, this folder changes the
 * whole process, so it is no part of the library. */
#ifndef FRAG_SYSTEM_COMMAND_STARTUP_H
#define FRAG_SYSTEM_COMMAND_STARTUP_H

/* Makes the arguments UTF-8 and the standard streams binary. */
void start_command(int *argc, char ***argv);

/* Makes Ctrl-C and its kin set a flag, so that the run can clean up. */
void trap_interrupts(void);
int caught_interrupt(void); /* the signal, or 0 */

/* Dies of the interrupt that was caught, if any, which tells a calling script to stop too. */
void end_command(void);

#endif
