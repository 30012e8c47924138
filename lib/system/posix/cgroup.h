/* Linux's control groups, through which containers limit a process's time. */
#ifndef FRAG_SYSTEM_POSIX_CGROUP_H
#define FRAG_SYSTEM_POSIX_CGROUP_H

/* The tightest CPU quota among this process's control groups, in cores and rounded up; INT_MAX if
 * there is none. `root` holds proc/ and sys/, and is "" except in tests. */
int frag_cgroup_cores(const char *root);

#endif
