// A bot for the tests. Its argument names its habit.
#include <arpa/inet.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <future>
#include <map>
#include <random>
#include <string>

namespace
{

int connect_to_game()
{
    const char *const port = std::getenv("GBTAPE_PORT");
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{};

    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<uint16_t>(std::stoi(port != nullptr ? port : "0")));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (connect(fd, reinterpret_cast<const sockaddr *>(&address), sizeof address) != 0)
        std::exit(2);
    return fd;
}

long think(const std::string &habit)
{
    using std::chrono::system_clock;

    if (habit == "random_device")
        return std::random_device{}();
    if (habit == "ifstream")
        return std::ifstream("/dev/urandom").get();
    std::promise<void> never;
    const auto start = system_clock::now();
    never.get_future().wait_until(start + std::chrono::milliseconds(3));
    return (system_clock::now() - start).count();
}

} // namespace

int main(int count, char **words)
{
    const std::map<std::string, std::string> answers = {{"HELLO_BOT", "READY"},
                                                        {"PASSWORD", "PASSWORD {Password sesame}"},
                                                        {"EHS", "INIT {Name Cc}"}};
    const int game = connect_to_game();
    FILE *const lines = fdopen(game, "r");

    for (char line[4096]; lines != nullptr && std::fgets(line, sizeof line, lines) != nullptr;) {
        const std::string text = line;
        const std::string type = text.substr(0, text.find_first_of(" \r"));

        if (answers.count(type) > 0)
            dprintf(game, "%s\r\n", answers.at(type).c_str());
        if (type == "END")
            dprintf(game, "ROTATE {Amount %ld}\r\n", think(words[count - 1]));
    }
    return lines != nullptr ? std::fclose(lines) : 2;
}
