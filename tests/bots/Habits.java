import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.Socket;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A bot for the tests. Its argument names its habit. */
public final class Habits
{
    private static final Map<String, String> ANSWERS = Map.of(
        "HELLO_BOT", "READY", "PASSWORD", "PASSWORD {Password sesame}", "EHS", "INIT {Name Jv}");

    private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
    private final CompletableFuture<Void> held = new CompletableFuture<>();
    private final Random random = new Random();
    private final PrintStream game;
    private byte[] garbage;

    private Habits(PrintStream game)
    {
        this.game = game;
    }

    private void turn(long amount)
    {
        game.print("ROTATE {Amount " + amount + "}\r\n");
    }

    private void turnAtRandom()
    {
        turn(random.nextInt(1000) + (long)(Math.random() * 1000) +
             UUID.randomUUID().hashCode() % 1000 +
             Set.of(1, 22, 333, 4444, 55555).iterator().next() + System.nanoTime() / 1000 % 1000);
    }

    private void search()
    {
        final long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(3);
        long rounds = 0;

        for (; System.nanoTime() < end; rounds++)
            garbage = new byte[20000];
        turn(rounds);
    }

    private void aim()
    {
        turn(garbage.length);
    }

    private synchronized void holdForEver()
    {
        held.complete(null);
        new CompletableFuture<Void>().join();
    }

    private void waitForEver()
    {
        new Thread(this::holdForEver).start();
        held.join();
        synchronized (this) {
            turn(0);
        }
    }

    private void think(String habit, int batch)
    {
        if (habit.equals("random"))
            executor.execute(this::turnAtRandom);
        if (habit.equals("scheduled") && batch == 1)
            executor.scheduleAtFixedRate(this::turnAtRandom, 0, 20, TimeUnit.MILLISECONDS);
        if (habit.equals("budget"))
            search();
        if (habit.equals("throw") && batch == 3)
            new Thread(this::aim).start();
        if (habit.equals("deadlock"))
            executor.execute(batch < 6 ? this::turnAtRandom : this::waitForEver);
    }

    private static void printProperties()
    {
        System.out.println(System.getProperty("users.own"));
        for (String kind : new String[] {"bot", "server", "observer"})
            System.out.println(System.getProperty("pogamut.ut2004." + kind + ".host") + ":" +
                               System.getProperty("pogamut.ut2004." + kind + ".port"));
    }

    public static void main(String[] arguments) throws IOException
    {
        final int port = Integer.parseInt(System.getenv("GBTAPE_PORT"));

        if (arguments[0].equals("properties"))
            printProperties();
        if (arguments[0].equals("hashes"))
            System.out.println(new Object().hashCode() == new Object().hashCode() ? "equal"
                                                                                  : "unequal");
        try (Socket socket = new Socket(System.getenv("GBTAPE_HOST"), port)) {
            final Habits bot = new Habits(new PrintStream(socket.getOutputStream(), true));
            final BufferedReader lines =
                new BufferedReader(new InputStreamReader(socket.getInputStream()));
            int batches = 0;

            for (String line; (line = lines.readLine()) != null;) {
                final String type = line.split(" ")[0];

                if (ANSWERS.containsKey(type))
                    bot.game.print(ANSWERS.get(type) + "\r\n");
                if (type.equals("END"))
                    bot.think(arguments[0], ++batches);
            }
        }
        System.exit(0);
    }
}
