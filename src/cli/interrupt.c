/* Signal handlers, and the command that resumes. */
#include "cli/interrupt.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* One round of a very large network can take longer. The last periodic save then has to do. */
static const struct itimerval PATIENCE = {.it_value = {.tv_sec = 1, .tv_usec = 500000}};

atomic_int stop_signal;

/* Made in advance, since a handler may not format text. */
static char farewell[1 << 14];

static void write_shell_word(FILE *to, const char *word)
{
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,/:@%";
    if (*word && !word[strspn(word, PLAIN)]) {
        fprintf(to, " %s", word);
        return;
    }
    fputs(" '", to);
    for (; *word; word++)
        fprintf(to, *word == '\'' ? "'\\'%c" : "%c", *word);
    fputc('\'', to);
}

/* getopt takes any start of a long option for the whole. */
static bool is_option(const char *word, const char *option)
{
    return strlen(word) > strlen("--") && strncmp(word, option, strlen(word)) == 0;
}

void interrupt_compose(int argc, char **argv, const char *unnamed_folder)
{
    FILE *text = fmemopen(farewell, sizeof farewell - 1, "w");
    if (!text)
        return;
    fputs("hebbsim: stopped before the end. To go on from what was saved:\n ", text);
    for (int i = 0; i < argc; i++)
        if (!is_option(argv[i], "--force") && !is_option(argv[i], "--resume"))
            write_shell_word(text, argv[i]);
    if (unnamed_folder) {
        write_shell_word(text, "-o");
        write_shell_word(text, unnamed_folder);
    }
    fputs(" --resume\n", text);
    fclose(text);
}

void interrupt_explain()
{
    [[maybe_unused]] ssize_t written = write(STDERR_FILENO, farewell, strlen(farewell));
}

static void on_signal(int number)
{
    int none = 0;
    if (atomic_compare_exchange_strong(&stop_signal, &none, number)) {
        setitimer(ITIMER_REAL, &PATIENCE, nullptr);
        return;
    }
    interrupt_explain();
    _exit(SIGNALLED + stop_signal);
}

void interrupt_watch()
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    sigaction(SIGALRM, &action, nullptr);
    /* Under nohup, a hang-up stays ignored. */
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, nullptr);
}

void interrupt_heeded()
{
    alarm(0);
}
