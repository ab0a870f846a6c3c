// What the tests need a Windows program for.
//   helper record FILE ARGUMENT...   adds each argument to FILE, on a line of its own
//   helper hold FILE GATE            keeps FILE open, as a virus scanner does, for as long as GATE exists
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(int count, char **arguments) {
  if (strcmp(arguments[1], "record") == 0) {
    FILE *record = fopen(arguments[2], "ab");
    for (int index = 3; index < count; index++) fprintf(record, "%s\n", arguments[index]);
    return fclose(record);
  }
  HANDLE held = CreateFileA(arguments[2], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
  if (held == INVALID_HANDLE_VALUE) return 1;
  fclose(fopen(arguments[3], "w"));
  while (GetFileAttributesA(arguments[3]) != INVALID_FILE_ATTRIBUTES) Sleep(5);
  return 0;
}
