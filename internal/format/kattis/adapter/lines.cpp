// Compares line by line, ignoring blanks around each line and empty lines at the end.
#include <fstream>
#include <iostream>
#include <string>

// Past the end, every line is empty.
static std::string nextLine(std::istream& from) {
    const char* blanks = " \t\r\v\f";
    std::string line;
    std::getline(from, line);
    line.erase(line.find_last_not_of(blanks) + 1);
    return line.erase(0, line.find_first_not_of(blanks));
}

int main(int argc, char** argv) {
    if (argc < 4) return 1;
    std::ios::sync_with_stdio(false);
    std::ifstream answer(argv[2]);
    if (!answer) return 1;
    for (long line = 1; answer || std::cin; line++) {
        if (nextLine(answer) != nextLine(std::cin)) {
            std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << "Line " << line << " differs.\n";
            return 43;
        }
    }
    return 42;
}
