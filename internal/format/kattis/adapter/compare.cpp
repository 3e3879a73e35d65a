// Compares an output with its answer by lines or by tokens, as the constants above say.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

typedef std::vector<std::string> Pieces;
static const std::string mode = way, blanks = " \t\r\v\f", spaces = blanks + "\n";

static std::string readAll(std::istream& from) {
    std::ostringstream text;
    text << from.rdbuf();
    return text.str().erase(0, text.str().compare(0, 3, "\xef\xbb\xbf") == 0 ? 3 : 0);
}

static Pieces tokens(const std::string& text) {
    Pieces all;
    for (size_t start = 0, end; start < text.size(); start = end) {
        bool isSpace = spaces.find(text[start]) != std::string::npos;
        end = std::min(text.size(), isSpace ? text.find_first_not_of(spaces, start) : text.find_first_of(spaces, start));
        if (!isSpace || exactSpaces) all.push_back(text.substr(start, end - start));
    }
    if (anyOrder) std::sort(all.begin(), all.end());
    return all;
}

static Pieces lines(const std::string& text) {
    Pieces all;
    std::istringstream from(text);
    for (std::string line; std::getline(from, line); all.push_back(line)) {
        line.erase(line.find_last_not_of(mode == "strict" || mode == "verbatim" ? "\r" : blanks) + 1);
        if (mode == "trimmed") line.erase(0, line.find_first_not_of(blanks));
        if (mode != "words") continue;
        Pieces words = tokens(line);
        line.clear();
        for (const std::string& word : words) line += word + " ";
    }
    while (mode != "strict" && !all.empty() && all.back().empty()) all.pop_back();
    return all;
}

static bool readNumber(const std::string& text, double& number) {
    char* end;
    number = std::strtod(text.c_str(), &end);
    return text.find_first_not_of("0123456789+-.eE") == std::string::npos && *end == 0 && std::isfinite(number);
}

static bool same(std::string got, std::string want) {
    for (std::string* text : {&got, &want})
        for (char& c : *text)
            if (ignoreCase && 'A' <= c && c <= 'Z') c += 'a' - 'A';
    if (got == want) return true;
    double a, b;
    return mode == "tokens" && readNumber(got, a) && readNumber(want, b) &&
           (std::fabs(a - b) <= absolute || (relative >= 0 && std::fabs(a - b) <= relative * std::fabs(b)));
}

int main(int argc, char** argv) {
    if (argc < 4) return 1;
    std::ios::sync_with_stdio(false);
    std::ifstream answer(argv[2]);
    if (!answer) return 1;
    Pieces (*split)(const std::string&) = mode == "tokens" ? tokens : lines;
    Pieces got = split(readAll(std::cin)), want = split(readAll(answer));
    for (size_t i = 0; i < std::max(got.size(), want.size()); i++) {
        if (i >= std::min(got.size(), want.size()) || !same(got[i], want[i])) {
            std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << (mode == "tokens" ? "Token " : "Line ") << i + 1 << " differs.\n";
            return 43;
        }
    }
    return 42;
}
