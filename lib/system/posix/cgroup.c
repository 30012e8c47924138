#include "system/posix/native.h"

#include "system/posix/cgroup.h"

#include <limits.h>

static int fewer(int a, int b) { return a < b ? a : b; }

/* The first two numbers in a file. What is missing, or is a word such as "max", counts as 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char path[FRAG_MAX_PATH + 32], text[64] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file && !fgets(text, sizeof text, file)) text[0] = '\0';
    if (file) fclose(file);
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

/* A group may run for `quota` microseconds in every `period`. Version 1 has a file for each. */
static int cores_of_group(const char *folder, bool version_1) {
    long long numbers[2];
    read_numbers(folder, version_1 ? "cpu.cfs_quota_us" : "cpu.max", numbers);
    long long quota = numbers[0];
    if (quota <= 0) return INT_MAX;
    if (version_1) read_numbers(folder, "cpu.cfs_period_us", numbers);
    long long period = numbers[version_1 ? 0 : 1];
    return period > 0 && quota / period < INT_MAX ? (int)((quota - 1) / period + 1) : INT_MAX;
}

/* A group is also bound by its ancestors. Walking up finds a container's own group too, which is
 * mounted at the top while `group` may still be its path on the host. */
static int cores_of_ancestry(const char *root, char *group, bool version_1) {
    int cores = INT_MAX;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        if (strcmp(group, "/") == 0) continue;
        char folder[FRAG_MAX_PATH];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, version_1 ? "/cpu" : "",
                 group);
        cores = fewer(cores, cores_of_group(folder, version_1));
    }
    return cores;
}

/* A line is "4:cpu,cpuacct:/group" in version 1, and "0::/group" in version 2. */
static int cores_of_line(const char *root, char *line) {
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':'), *rest;
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) return INT_MAX;
    *group++ = '\0';
    if (!*controllers) return cores_of_ancestry(root, group, false);
    for (char *name = strtok_r(controllers, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        if (strcmp(name, "cpu") == 0) return cores_of_ancestry(root, group, true);
    return INT_MAX;
}

int frag_cgroup_cores(const char *root) {
    char text[FRAG_MAX_PATH];
    snprintf(text, sizeof text, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(text, "re");
    if (!groups) return INT_MAX;
    int cores = INT_MAX;
    while (fgets(text, sizeof text, groups)) cores = fewer(cores, cores_of_line(root, text));
    fclose(groups);
    return cores;
}
