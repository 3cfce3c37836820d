from alstudy.cli import main

main()
