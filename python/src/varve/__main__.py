from varve._java import main

main()
