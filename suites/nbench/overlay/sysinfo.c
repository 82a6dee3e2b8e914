/* nbench0.c includes this to print facts about the build machine. benchwiz records those itself. */
